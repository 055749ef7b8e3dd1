"""What `best-encoder` adds to `best`: a frozen multilingual encoder."""
