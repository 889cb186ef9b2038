"""The rules of Wordle. Every other part of the library builds on these."""
