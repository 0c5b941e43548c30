from .predictor import predict_encoder_scores as predict_encoder_scores
from .rules import encoder_rules as encoder_rules
from .selector import EncoderSelector as EncoderSelector
