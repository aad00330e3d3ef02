// Zooms and scrolls a picture in its pane. It never scrolls anything else, such as a notebook.
class View {
  static NATURAL = 4 / 3; // pixels to the point
  static LEGIBLE = 0.7;

  constructor(pane, svg, largest) {
    Object.assign(this, { pane, svg, largest, target: null });
    this.zoom = "auto"; // or "fit", or a scale. "auto" fits unless the text would get too small
  }

  get fitting() {
    const { width, height } = this.svg.viewBox.baseVal, { offsetWidth, offsetHeight } = this.pane;
    return Math.min((offsetWidth - 26) / width, (offsetHeight - 26) / height, this.largest);
  }

  get scale() {
    if (this.zoom === "fit") return this.fitting;
    return this.zoom === "auto" ? Math.max(this.fitting, View.LEGIBLE) : this.zoom;
  }

  get fits() { return this.scale === this.fitting; }

  zoomBy(factor) {
    this.zoom = Math.max(Math.min(this.fitting, View.LEGIBLE), Math.min(this.scale * factor, 6));
    this.update();
  }

  toggleFit() {
    this.zoom = this.fits ? View.NATURAL : "fit";
    this.update();
  }

  // Size the picture, and bring its target to the middle of the pane.
  update() {
    const { pane, svg, scale, target } = this, { width, height } = svg.viewBox.baseVal;
    Object.assign(svg.style, { width: `${width * scale}px`, height: `${height * scale}px` });
    if (!target) return;
    const inner = target.getBoundingClientRect(), outer = pane.getBoundingClientRect();
    pane.scrollLeft += inner.x + inner.width / 2 - outer.x - pane.clientWidth / 2;
    pane.scrollTop += inner.y + inner.height / 2 - outer.y - pane.clientHeight / 2;
  }
}
