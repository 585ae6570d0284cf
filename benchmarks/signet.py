"""The baseline for speed: SigNet (Hafemann, Sabourin and Oliveira 2017), on OpenCV and onnxruntime.

Its weights are random, which does not change its speed. Its classifier is left out, which works in its favour.
"""

import io
import warnings
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
import torch
from torch import nn

CANVAS, REDUCED, INPUT = (1360, 952), (242, 170), (220, 150)


class SigNet:
    def __init__(self) -> None:
        def convolution(*shape: int, padding: int = 1) -> nn.Module:
            return nn.Sequential(nn.Conv2d(shape[0], shape[1], shape[2], shape[3], padding), nn.ReLU())

        layers = nn.Sequential(
            *(convolution(1, 96, 11, 4, padding=0), nn.MaxPool2d(3, 2)),
            *(convolution(96, 256, 5, 1, padding=2), nn.MaxPool2d(3, 2)),
            *(
                convolution(256, 384, 3, 1),
                convolution(384, 384, 3, 1),
                convolution(384, 256, 3, 1),
                nn.MaxPool2d(3, 2),
            ),
            *(nn.Flatten(), nn.Linear(3840, 2048), nn.ReLU(), nn.Linear(2048, 2048), nn.ReLU()),
        )
        model, options = io.BytesIO(), onnxruntime.SessionOptions()
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(layers, (torch.zeros(1, 1, *INPUT[::-1]),), model, input_names=["input"], dynamo=False)  # type: ignore[arg-type]
        options.intra_op_num_threads = 1
        self._network = onnxruntime.InferenceSession(model.getvalue(), options)

    def describe(self, scan: Path) -> object:
        dark = cv2.bitwise_not(np.asarray(cv2.imread(str(scan), cv2.IMREAD_GRAYSCALE)))
        ink = cv2.threshold(dark, 0, 255, cv2.THRESH_OTSU + cv2.THRESH_TOZERO)[1]
        mass = cv2.moments(cv2.GaussianBlur(ink, (0, 0), 2))
        to_middle = np.divide(CANVAS, 2) - np.array([mass["m10"], mass["m01"]]) / mass["m00"]
        centred = cv2.warpAffine(ink, np.column_stack([np.eye(2), to_middle]), CANVAS, flags=cv2.INTER_NEAREST)
        reduced = cv2.resize(centred, REDUCED, interpolation=cv2.INTER_AREA)
        middle = cv2.getRectSubPix(reduced, INPUT, (REDUCED[0] / 2, REDUCED[1] / 2), patchType=cv2.CV_32F)
        return self._network.run(None, {"input": middle[None, None] / np.float32(255)})
