package sluice.groth16.blst;

import java.lang.invoke.MethodHandle;

/**
 * A C function whose arguments are all addresses or sizes. Nothing checks them: the caller keeps the memory alive and in
 * bounds. Passing segments instead would make every call update their arena's counter, which all threads share.
 *
 * <p>It is a record so that the compiler treats the handle in a {@code static final} one as a constant.
 */
public record NativeFunction(MethodHandle handle) {
    public void call(long a) {
        try {
            handle.invokeExact(a);
        } catch (Throwable thrown) {
            throw misdeclared(thrown);
        }
    }

    public void call(long a, long b) {
        try {
            handle.invokeExact(a, b);
        } catch (Throwable thrown) {
            throw misdeclared(thrown);
        }
    }

    public void call(long a, long b, long c) {
        try {
            handle.invokeExact(a, b, c);
        } catch (Throwable thrown) {
            throw misdeclared(thrown);
        }
    }

    public void call(long a, long b, long c, long d) {
        try {
            handle.invokeExact(a, b, c, d);
        } catch (Throwable thrown) {
            throw misdeclared(thrown);
        }
    }

    public void call(long a, long b, long c, long d, long e, long f) {
        try {
            handle.invokeExact(a, b, c, d, e, f);
        } catch (Throwable thrown) {
            throw misdeclared(thrown);
        }
    }

    public void call(long a, long b, long c, long d, long e, long f, long g, long h) {
        try {
            handle.invokeExact(a, b, c, d, e, f, g, h);
        } catch (Throwable thrown) {
            throw misdeclared(thrown);
        }
    }

    public boolean test(long a) {
        try {
            return (boolean) handle.invokeExact(a);
        } catch (Throwable thrown) {
            throw misdeclared(thrown);
        }
    }

    public boolean test(long a, long b) {
        try {
            return (boolean) handle.invokeExact(a, b);
        } catch (Throwable thrown) {
            throw misdeclared(thrown);
        }
    }

    public long get() {
        try {
            return (long) handle.invokeExact();
        } catch (Throwable thrown) {
            throw misdeclared(thrown);
        }
    }

    public long get(long a) {
        try {
            return (long) handle.invokeExact(a);
        } catch (Throwable thrown) {
            throw misdeclared(thrown);
        }
    }

    public long get(long a, long b) {
        try {
            return (long) handle.invokeExact(a, b);
        } catch (Throwable thrown) {
            throw misdeclared(thrown);
        }
    }

    /** C throws nothing, so the call did not match the declaration. */
    private static IllegalStateException misdeclared(Throwable cause) {
        return new IllegalStateException("a native call failed", cause);
    }
}
