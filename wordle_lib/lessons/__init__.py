"""From one bilingual source to the notebooks and answer files. See docs/authoring.md."""
