"""PENMAN records in and out, node addresses, and the JAMR and ISI alignment formats."""
