"""The screens. A Scene says what to show, and each panel draws its part of it."""
