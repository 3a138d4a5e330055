"""Reading items: their spellings, lists of them, pools and sorted hands."""
