"""English words: the tokeniser, the lemmatiser and inflector, and the word lists."""
