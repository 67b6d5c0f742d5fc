"""Hugging Face encoder-decoders and left-to-right models that are prompted as COMET is."""
