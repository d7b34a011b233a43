"""inbox: the open pull requests that wait for the user, as their author or as a reviewer."""
