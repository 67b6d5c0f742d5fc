"""The bundled network: a pretrained encoder, a small decoder of whole words, and a critic."""
