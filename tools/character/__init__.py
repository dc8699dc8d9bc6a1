"""Wren, a small swordswoman. Y is up, she faces +z, and her left hand is at +x."""
