"""Marking one notebook, the same way for a class and for a self-learner."""

import sys

# jsonschema spends seconds loading this optional checker of IRIs, in every judge that starts.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
