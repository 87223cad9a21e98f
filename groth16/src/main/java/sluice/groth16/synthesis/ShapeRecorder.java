package sluice.groth16.synthesis;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;

/** Records a circuit's shape: the header, and the first copy of the body as the template for all of them. */
public final class ShapeRecorder {
    private ShapeRecorder() {}

    /** The circuit's values are ignored, so a blank input will do. */
    public static Shape record(Circuit circuit) {
        Coefficients coefficients = new Coefficients();
        List<Shape.Copy> copies = new ArrayList<>();

        int[] onlyOne = {Shape.ONE};
        TemplateRecorder header = new TemplateRecorder(Extent.START, onlyOne, coefficients);
        Circuit.Body body = circuit.header(header);
        if (!header.position().equals(Extent.START)) {
            copies.add(new Shape.Copy(header.template(), onlyOne));
        }

        if (body.copies() > 0) {
            TemplateRecorder first = new TemplateRecorder(header.position(), imports(body, 0), coefficients);
            body.synthesize(first, 0);
            Template template = first.template();
            for (int copy = 0; copy < body.copies(); copy++) {
                int[] imports = imports(body, copy);
                if (imports.length != template.imports()) {
                    throw new IllegalStateException("copies 0 and " + copy + " differ in their number of imports");
                }
                copies.add(new Shape.Copy(template, imports));
            }
        }
        return new Shape(coefficients.toList(), copies);
    }

    private static int[] imports(Circuit.Body body, int copy) {
        int[] imports = IntStream.concat(IntStream.of(Shape.ONE), IntStream.of(body.imports(copy)))
                .toArray();
        if (IntStream.of(imports).distinct().count() != imports.length) {
            throw new IllegalStateException("copy " + copy + " imports a variable twice");
        }
        return imports;
    }
}
