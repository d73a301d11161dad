"""Tables as people save them: CSV or XLSX, wide or long, with an optional codebook."""
