"""Marking work done by hand, practice questions and worksheets."""
