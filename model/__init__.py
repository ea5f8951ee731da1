"""From a problem's text to a checked, labelled tree, and learning to get there."""
