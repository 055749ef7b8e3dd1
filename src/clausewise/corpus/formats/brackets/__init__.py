"""CoNLL-2005 and 2012, whose arguments are spans in brackets."""
