// The ratings below the transcript. The cursor steps through them as it does through segments.

export class Ratings {
  constructor(values) {
    this.steps = [...document.querySelectorAll("[data-rating]")].map((row) => ({
      row,
      rating: row.dataset.rating,
      buttons: [...row.querySelectorAll("[data-value]")],
    }));
    this.replace(values);
  }

  step(rating) {
    return this.steps.find((step) => step.rating === rating);
  }

  replace(values) {
    this.steps.forEach(({ rating }) => this.set(rating, values[rating] ?? null));
  }

  set(rating, value) {
    const step = this.step(rating);
    if (!step) return;
    Object.assign(step, { value, decided: value !== null });
    step.buttons.forEach((button) => (button.ariaPressed = Number(button.dataset.value) === value));
  }
}
