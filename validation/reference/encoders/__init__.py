"""The encoders track: tables x encoders x kinds of learner, for classification and regression."""
