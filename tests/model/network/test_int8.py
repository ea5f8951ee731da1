import pytest
import torch

from model.data.bank import classroom
from model.hardware import int8_is_faster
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


@torch.no_grad()
def test_solving_is_close_to_float32(encoder):
    exact, mask, _ = encoder(TEXTS)
    encoder.merge_adapters()
    encoder.solve_in_int8(TEXTS[:4])
    assert 0 < error(encoder(TEXTS)[0][mask], exact[mask]) < 0.03


@torch.no_grad()
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_text_gets_the_same_vectors_whatever_it_is_read_with(engine, language):
    if not int8_is_faster(torch.device("cpu")):
        pytest.skip("this CPU solves in float32")
    encoder = engine.load(language).network.encoder
    texts = [example.problem.encoder_text for example in classroom(f"classroom_{language}")[:12]]
    vectors, mask, _ = encoder(texts)
    for row in (0, 5, 11):
        assert torch.equal(encoder([texts[row]])[0][0], vectors[row, mask[row]])


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_problem_gets_the_same_result_alone_and_in_a_batch(engine, language):
    solver = engine.load(language)
    problems = [example.problem for example in classroom(f"classroom_{language}")[::7][:8]]
    for problem, beam in zip(problems, solver.beams(problems), strict=True):
        alone, together = solver.judge(problem, solver.beams([problem])[0]), solver.judge(problem, beam)
        assert (alone.tree, alone.status) == (together.tree, together.status)
        assert alone.confidence == pytest.approx(together.confidence, abs=1e-3)
