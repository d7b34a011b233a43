"""viber-gh carries a change through GitHub. Its public interface is the command line."""

__version__ = "0.1.0"
