"""Files that hold both sides of a bitext: two columns, TMX, and the zips of OPUS."""
