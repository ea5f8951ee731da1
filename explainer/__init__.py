"""Explains math word problems, step by step, with a formula on every operator.

>>> explain("Pens cost $1.25 each. Ravi buys 6. What does he pay?")["answer"]["text"]
'$7.50'
"""

from explainer.engine import explain
from model.errors import DeviceError, DownloadError, ExplainerError, InputError

__all__ = ["DeviceError", "DownloadError", "ExplainerError", "InputError", "explain"]
