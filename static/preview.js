// OpenRefine 3.6 leaves a "#" in an id as it is, so that the rest of the id never reaches the server.
if (location.href.includes("#")) location.replace(location.href.replaceAll("#", "%23"));
