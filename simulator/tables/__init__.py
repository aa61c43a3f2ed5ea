"""From a CSV, text or Excel file to exact, immutable columns."""
