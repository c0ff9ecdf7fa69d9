"""Files of any format into records, through the tagger, and out again."""
