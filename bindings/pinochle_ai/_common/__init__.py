"""What every part needs: text, files, intervals, progress, templates and optional imports."""
