"""The words for events, tables and endings, shared by the screen, the commands and exports."""
