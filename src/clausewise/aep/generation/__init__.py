"""From predicted AEPs to the decoder's inputs and to English trees."""
