"""What a mention's row says about it: short forms are settled, and namesakes told apart."""

from disambig.engine.context.stage import use_context

__all__ = ["use_context"]
