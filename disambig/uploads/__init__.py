"""The way in through the browser: uploads, their preview, new versions of a table, and lists of people."""
