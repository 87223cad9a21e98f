package sluice.groth16.curve;

import sluice.groth16.blst.Blst;
import sluice.groth16.blst.NativeFunction;

/** blst's functions for one group. Each writes its result through its first argument. */
record CurveFunctions(
        NativeFunction generator,
        NativeFunction deserializeFails,
        NativeFunction serialize,
        NativeFunction compress,
        NativeFunction onCurve,
        NativeFunction inSubgroup,
        NativeFunction fromAffine,
        NativeFunction toAffine,
        NativeFunction allToAffine,
        NativeFunction addAffine,
        NativeFunction add,
        NativeFunction twice,
        NativeFunction multiply,
        NativeFunction addAll,
        NativeFunction pippengerWindow) {
    static final CurveFunctions G1 = link("p1");
    static final CurveFunctions G2 = link("p2");

    private static CurveFunctions link(String group) {
        return new CurveFunctions(
                Blst.query(group + "_affine_generator", 0),
                Blst.predicate(group + "_deserialize", 2),
                Blst.brief(group + "_affine_serialize", 2),
                Blst.brief(group + "_affine_compress", 2),
                Blst.predicate(group + "_on_curve", 1),
                Blst.predicate(group + "_affine_in_" + group.replace('p', 'g'), 1),
                Blst.brief(group + "_from_affine", 2),
                Blst.procedure(group + "_to_affine", 2),
                Blst.procedure(group + "s_to_affine", 3),
                Blst.brief(group + "_add_or_double_affine", 3),
                Blst.brief(group + "_add_or_double", 3),
                Blst.brief(group + "_double", 2),
                Blst.procedure(group + "_mult", 4),
                Blst.procedure(group + "s_add", 3),
                Blst.procedure(group + "s_tile_pippenger", 8));
    }
}
