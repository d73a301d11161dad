"""`hunchwork report`: a study's result as one HTML file that is safe to share."""
