import pytest
import torch

from model.data.bank import classroom
from model.network.encoder import Encoder

TEXTS = [example.problem.encoder_text for example in classroom()[::20]]


@pytest.fixture
def encoder(tiny_encoder):
    torch.manual_seed(0)
    encoder = Encoder(tiny_encoder, 4).eval()
    for name, parameter in encoder.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(parameter, std=0.05)
        elif "layer_norm" in name:
            parameter.data[3] = 5  # an outlying feature, as real encoders have
    return encoder


def error(ours, exact):
    return (ours - exact).norm() / exact.norm()


def test_training_has_nearly_the_exact_gradient_and_leaves_the_encoder_as_it_was(encoder):
    def gradient():
        encoder.zero_grad()
        encoder(TEXTS)[0][..., 0].square().mean().backward()
        return torch.cat([item.grad.flatten() for item in encoder.parameters() if item.requires_grad])

    exact, names = gradient(), encoder.state_dict().keys()
    with encoder.training_in_int8(TEXTS[:4]):
        assert 0 < error(gradient(), exact) < 0.1
        assert {name for name in names if "lora_" in name} <= encoder.state_dict().keys()
    assert torch.equal(gradient(), exact)
