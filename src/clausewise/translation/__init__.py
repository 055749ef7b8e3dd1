"""The translator: German trees or text in, English text out, by any of the systems."""
