"""LDC archives, public corpora and users' files in; Parquet tables out."""
