"""A result, with the buttons and the form that confirm or correct it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import astuple, replace
from typing import TYPE_CHECKING, Any

import gradio as gr

from explainer.draft import Draft
from explainer.engine import Engine
from explainer.relabelling import fit_key, fit_of, formula_choices
from explainer.web.form import Fields, Form
from explainer.web.insight_view import insight_view
from explainer.web.views import feedback_view, fit_label, notice_view, result_view, script
from explainer.wording import say
from model.corrections.store import Store
from model.errors import ExplainerError, InputError
from model.symbolic.matching import Fit
from model.symbolic.no_answer import NoAnswer
from model.symbolic.parser import ParseError

if TYPE_CHECKING:
    from model.solver import Solver

Updates = dict[Any, Any]
_REASONS = {
    "A fact is missing": NoAnswer.missing_fact,
    "It does not ask for a number": NoAnswer.not_a_number,
    "It is not a math problem": NoAnswer.not_a_problem,
    "It is about clock times or dates": NoAnswer.clock_time,
    "It asks for several answers": NoAnswer.several_answers,
    "It needs a picture": NoAnswer.missing_picture,
}
_CHECK_FIRST = "The tree is redrawn. Check it, then save."


class Editor:
    prefix = ""  # of its elements' ids

    def __init__(self, engine: Engine, language: str = "en", around: Sequence[Any] = ()) -> None:
        """`around` are other parts of the page that saving may change."""
        self.engine, self.language, self.state = engine, language, gr.State()
        with gr.Row(**self._named("work")):
            with gr.Column(scale=2, min_width=300):
                self.view = gr.HTML(**self._named("result"), js_on_load=script("result.js"))
                self.why = gr.HTML(**self._named("why"), js_on_load=script("insight.js"))
                with gr.Row(**self._named("review"), visible=False) as self.review:
                    self.confirm = gr.Button(self._say("This is right"), min_width=0, **self._named("confirm"))
                    self.open = gr.Button(self._say("Correct it"), min_width=0, **self._named("open"))
            with gr.Column(scale=1, min_width=300, visible=False, **self._named("editor")) as self.panel:
                self._lay_out_form()
        self.typed = [self.expression, self.answer, self.sentence, self.words, self.number]
        menus = [self.step, self.formula, self.reason]
        self.outputs = [self.state, self.view, self.review, self.confirm, self.panel, self.feedback, *menus]
        self.outputs += [*self.typed, self.equation, self.why, *around]
        self._listen()

    def _say(self, english: str) -> str:
        return say(english, self.language)

    def _named(self, name: str) -> dict[str, Any]:
        return {"elem_id": self.prefix + name, "elem_classes": f"editor-{name}"}

    def _line(self, label: str, placeholder: str = "") -> gr.Textbox:
        words = {"label": self._say(label), "placeholder": self._say(placeholder)}
        return gr.Textbox(**words, max_lines=1, interactive=True, min_width=120)

    def _menu(self, label: str, **options: Any) -> gr.Dropdown:
        return gr.Dropdown(label=self._say(label), value=None, interactive=True, **options)

    def _solver(self, form: Form) -> Solver:
        return self.engine.solver_for(form.draft.result.problem.text)

    def _confirm_label(self, form: Form) -> str:
        return "Save this reading" if form.draft.actions else "This is right"

    def _lay_out_form(self) -> None:
        with gr.Row(**self._named("editor-actions")):
            self.redraw = gr.Button(self._say("Redraw"), min_width=0)
            self.save = gr.Button(self._say("Save"), variant="primary", min_width=0)
            self.discard = gr.Button(self._say("Discard"), min_width=0)
        self.feedback = gr.HTML(**self._named("feedback"))
        self.expression = self._line("The right working", "10 - 6 × 1.25")
        self.answer = self._line("Or only the right answer")
        with gr.Group():
            self.step = self._menu("Step (or click its box)", choices=[], filterable=False)
            self.formula = self._menu("Its formula", choices=[])
            self.sentence = gr.Textbox(label=self._say("Its sentence"), max_lines=4, interactive=True)
        with gr.Accordion(self._say("Add a formula of your own"), open=False):
            self.equation = self._line("Your formula", "power = voltage × current")
            self.add = gr.Button(self._say("Add formula"), size="sm")
        with gr.Group():
            self.words = self._line("Misread number", "Click it, or type its words")
            self.number = self._line("It means", "Empty if it is not a quantity")
        self.reason = self._menu(
            "Or it has no numeric answer",
            choices=[(self._say(reason), reason) for reason in _REASONS],
            filterable=False,
        )

    def _listen(self) -> None:
        def on(triggers: list[Any], action: Callable[[Form, Any], Updates], extra: Any = None) -> None:
            def handle(event: gr.EventData, form: Form | None, *values: str | None) -> Updates:
                texts = [value or "" for value in values]
                return self._handle(form, Fields(*texts[:5]), action, texts[5] if extra else event)

            inputs = [self.state, *self.typed, *filter(None, [extra])]
            gr.on(triggers, handle, inputs, self.outputs, show_progress="hidden", concurrency_id="editor")

        on([self.redraw.click, *(field.submit for field in self.typed)], lambda form, _: self.show(form))
        on([self.open.click], lambda form, _: self.show(replace(form, is_open=True)))
        on([self.confirm.click, self.save.click], self._save)
        on([self.view.click], self._click)
        on([self.step.select], lambda form, index: self.show(replace(form, step_index=int(index))), self.step)
        on([self.formula.select], self._choose, self.formula)
        on([self.reason.select], self._refuse, self.reason)
        on([self.add.click, self.equation.submit], self._add_formula, self.equation)
        self.discard.click(self._discard, self.state, self.outputs, show_progress="hidden")

    def _handle(self, form: Form | None, typed: Fields, action: Callable[[Form, Any], Updates], value: Any) -> Updates:
        """What was typed is applied first. On an error only the message changes, so that nothing typed is lost."""
        if not form:
            return self.cleared("This result has expired. Press Explain again.")
        try:
            edited = form.with_typed(typed, self._solver(form)) if form.is_open else form
            if (edited.draft.result.tree, edited.draft.result.problem) != (
                form.draft.result.tree,
                form.draft.result.problem,
            ):
                return self.show(edited, _CHECK_FIRST)
            return action(edited, value)
        except ExplainerError as error:
            typo = (typed.expression, error.position) if isinstance(error, ParseError) else None
            opened = {} if form.is_open else self.show(replace(form, is_open=True))
            return opened | {self.feedback: feedback_view(str(error), is_error=True, typo=typo, language=self.language)}

    def solve(self, text: str | None, answer: str | None = None, is_open: bool = False, saved: bool = False) -> Updates:
        try:
            return self.show(Form(Draft(self.engine.solve(text or "", answer)), is_open), saved=saved)
        except ExplainerError as error:
            return self.cleared(str(error))

    def cleared(self, message: str) -> Updates:
        hidden = {part: gr.update(visible=False) for part in (self.review, self.panel)}
        return {self.state: None, self.view: notice_view(message, language=self.language), self.why: "", **hidden}

    def show(self, form: Form, note: str | None = None, saved: bool = False) -> Updates:
        draft, step = form.draft, form.step
        chosen = draft.steps.index(step) if step and form.is_open else None
        updates = {
            self.state: form,
            self.view: result_view(
                draft.result, chosen, is_unsaved=bool(draft.actions), was_saved=saved, language=self.language
            ),
            self.why: "",
            self.review: gr.update(visible=not form.is_open),
            self.confirm: self._say(self._confirm_label(form)),
            self.panel: gr.update(visible=form.is_open),
        }
        if not form.is_open:
            return updates
        steps = [(f"{index + 1}. {item.work}", str(index)) for index, item in enumerate(draft.steps)]
        fits = [(fit_label(fit, draft.result.problem.language), key) for key, fit in self._fits(form).items()]
        return updates | {
            self.feedback: feedback_view(" ".join(filter(None, [note, draft.warning])), language=self.language),
            self.step: gr.update(choices=steps, value=None if chosen is None else str(chosen)),
            self.formula: gr.update(choices=fits, value=fits[0][1] if fits else None),
            self.reason: None,
            **dict(zip(self.typed, astuple(form.fields), strict=True)),
        }

    def _fits(self, form: Form) -> dict[str, Fit]:
        result, step = form.draft.result, form.step
        if not (result.tree and step and step.nodes):
            return {}
        try:
            own = [variant for formula in Store().formulas() for variant in formula.variants]
        except ExplainerError:  # the result's own message names the cause
            own = []
        fits = formula_choices(step.nodes[0], result.tree, result.problem, self._solver(form), own)
        return {fit_key(fit): fit for fit in fits}

    def _click(self, form: Form, click: gr.EventData) -> Updates:
        result = form.draft.result
        if click.part == "reading" and click.index in range(len(result.alternatives)):
            return self.show(replace(form, draft=form.draft.picking(click.index)))
        if click.part == "step" and click.index in range(len(form.draft.steps)):
            return self.show(replace(form, is_open=True, step_index=click.index))
        if click.part == "why" and click.index in range(len(form.draft.steps)):
            return self._why(form, click.index)
        if click.part == "quantity" and click.index in range(len(result.problem.quantities)) and form.is_open:
            return self.show(replace(form, quantity=result.problem.quantities[click.index]))
        return {self.state: form}

    def _why(self, form: Form, index: int) -> Updates:
        result, step = form.draft.result, form.draft.steps[index]
        insight = self._solver(form).insight(result.problem, result.tree, step.nodes[0]) if result.tree else None
        return {self.state: form, self.why: insight_view(insight, result.problem, step, index + 1, self.language)}

    def _choose(self, form: Form, key: str) -> Updates:
        if form.step and (fit := self._fits(form).get(key)) and key != fit_key(fit_of(form.step.nodes[0])):
            form = replace(form, draft=form.draft.choosing(form.step, fit, self._solver(form)))
        return self.show(form)

    def _refuse(self, form: Form, reason: str) -> Updates:
        return self.show(replace(form, draft=form.draft.refusing(_REASONS[reason])))

    def _add_formula(self, form: Form, equation: str) -> Updates:
        if not equation.strip():
            raise InputError("Type the formula first.")
        formula = Store().add_formula(equation)
        forms = "; ".join(variant.wording(self.language) for variant in formula.variants)
        fits_here = any(variant in formula.variants for variant, _ in self._fits(form).values())
        use = "Choose it under “Its formula”." if fits_here else "It will be offered for a step that has its shape."
        return self.show(form, f"Added: {forms}. {use}") | {self.equation: ""}

    def _save(self, form: Form, _: gr.EventData) -> Updates:
        form.draft.save(Store(), self._solver(form))
        return self.solve(form.draft.result.problem.text, saved=True)

    def _discard(self, form: Form | None) -> Updates:
        return self.solve(form.draft.result.problem.text if form else "")
