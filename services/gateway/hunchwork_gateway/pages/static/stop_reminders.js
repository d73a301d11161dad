// Opening the link in a browser is then the only step.
document.getElementById("link").submit();
