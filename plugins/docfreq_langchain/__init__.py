"""A LangChain document transformer that cuts template text before documents are split."""

from docfreq_langchain.transformer import TemplateStripper

__all__ = ["TemplateStripper"]
