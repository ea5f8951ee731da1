import shutil

import pytest
import torch
from transformers import AutoConfig, AutoModelForTextEncoding

from model.data.bank import classroom
from model.network.encoder import Encoder

TEXTS = [example.problem.encoder_text for example in classroom()[::8]]
T5 = {"model_type": "t5", "d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_heads": 4}
BERT = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
BERT |= {"initializer_range": 0.15}  # or the layers would hardly change the embeddings
KINDS = {
    "t5": T5,
    "gated t5": T5 | {"feed_forward_proj": "gated-gelu"},
    "bert": BERT | {"model_type": "bert"},
    "roberta": BERT | {"model_type": "roberta", "pad_token_id": 0},
    "xlm-roberta": BERT | {"model_type": "xlm-roberta", "pad_token_id": 0},
}


@pytest.fixture
def tuned_encoder(tiny_encoder, tmp_path):
    """Gives a random encoder of some kind, whose adapters, norms and biases all matter."""

    def make(settings):
        torch.manual_seed(0)
        shutil.copytree(tiny_encoder, tmp_path, dirs_exist_ok=True)
        config = AutoConfig.for_model(vocab_size=AutoConfig.from_pretrained(tiny_encoder).vocab_size, **settings)
        AutoModelForTextEncoding.from_config(config).save_pretrained(tmp_path)
        encoder = Encoder(tmp_path, 4).eval().requires_grad_(False)
        for name, parameter in encoder.named_parameters():
            if "lora_B" in name or name.endswith("bias"):
                parameter.normal_(std=0.05)
            elif "norm" in name.lower():
                parameter[3] = 3  # an outlying feature, as real encoders have
        encoder.merge_adapters()
        return encoder

    return make


@pytest.mark.parametrize("kind", KINDS)
def test_solving_is_close_to_float32(tuned_encoder, kind):
    encoder = tuned_encoder(KINDS[kind])
    exact, mask, _ = encoder(TEXTS)
    encoder.solve_in_int8(TEXTS[:4])
    assert 0 < (encoder(TEXTS)[0] - exact)[mask].norm() / exact[mask].norm() < 0.03


@pytest.mark.parametrize("settings", [T5 | {"feed_forward_proj": "gated-silu"}, BERT | {"model_type": "electra"}])
def test_another_kind_of_encoder_stays_in_float32(tuned_encoder, settings):
    encoder = tuned_encoder(settings)
    exact = encoder(TEXTS)[0]
    encoder.solve_in_int8(TEXTS[:4])
    assert torch.equal(encoder(TEXTS)[0], exact)


@torch.no_grad()
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_text_gets_the_same_vectors_whatever_it_is_read_with(engine, language):
    if engine.load(language).device_name != "CPU":
        pytest.skip("only the int8 encoder is exact to the last bit")
    encoder = engine.load(language).network.encoder
    texts = [example.problem.encoder_text for example in classroom(f"classroom_{language}")[:16]]
    vectors, mask, _ = encoder(texts)
    assert len(set(mask.sum(-1).tolist())) < len(texts)  # so some are read together
    for row, text in enumerate(texts):
        assert torch.equal(encoder([text])[0][0], vectors[row, mask[row]])


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_problem_gets_the_same_result_alone_and_in_a_batch(engine, language):
    solver = engine.load(language)
    problems = [example.problem for example in classroom(f"classroom_{language}")[::7][:8]]
    for problem, beam in zip(problems, solver.beams(problems), strict=True):
        alone, together = solver.judge(problem, solver.beams([problem])[0]), solver.judge(problem, beam)
        assert (alone.tree, alone.status) == (together.tree, together.status)
        assert alone.confidence == pytest.approx(together.confidence, abs=1e-3)
