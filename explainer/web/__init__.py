"""The web server: the teacher's page and the API."""
