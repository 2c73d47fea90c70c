"""Reading what people type: typed values, spellings and patches."""
