package sluice.groth16.blst;

import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import sluice.groth16.SluiceException;

/** Finds functions in the blst library that the jblst jar carries. See blst's {@code blst.h} for their contracts. */
public final class Blst {
    private static final SymbolLookup LIBRARY = load();

    private Blst() {}

    /** A procedure that may run for long. */
    public static NativeFunction procedure(String name, int arguments) {
        return link(name, FunctionDescriptor.ofVoid(words(arguments)));
    }

    /** A procedure of a microsecond or less. The call is cheaper, and the garbage collector waits for it. */
    public static NativeFunction brief(String name, int arguments) {
        return link(name, FunctionDescriptor.ofVoid(words(arguments)), Linker.Option.critical(false));
    }

    /** A function whose result is a bool, or a small error code that counts as true. */
    public static NativeFunction predicate(String name, int arguments) {
        return link(name, FunctionDescriptor.of(JAVA_BOOLEAN, words(arguments)));
    }

    /** A function whose result is a pointer or a size. */
    public static NativeFunction query(String name, int arguments) {
        return link(name, FunctionDescriptor.of(JAVA_LONG, words(arguments)));
    }

    private static NativeFunction link(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        return new NativeFunction(
                Linker.nativeLinker().downcallHandle(LIBRARY.findOrThrow("blst_" + name), descriptor, options));
    }

    private static MemoryLayout[] words(int count) {
        return Collections.nCopies(count, JAVA_LONG).toArray(MemoryLayout[]::new);
    }

    /** The launcher names the installed library. A JVM that was started without it, as for a test, unpacks its own. */
    private static SymbolLookup load() {
        String installed = System.getProperty("sluice.blst");
        try {
            return installed == null ? unpack() : SymbolLookup.libraryLookup(Path.of(installed), Arena.global());
        } catch (IOException | IllegalArgumentException e) {
            throw new SluiceException(
                    "cannot load blst, which needs libstdc++ and a file system that allows programs: " + e.getMessage(),
                    e);
        }
    }

    private static SymbolLookup unpack() throws IOException {
        try (InputStream packed = Blst.class.getResourceAsStream("/supranational/blst/Linux/amd64/libblst.so")) {
            Path copy = Files.createTempFile("sluice-", "libblst.so");
            try {
                Files.copy(requireNonNull(packed), copy, StandardCopyOption.REPLACE_EXISTING);
                return SymbolLookup.libraryLookup(copy, Arena.global());
            } finally {
                Files.delete(copy);
            }
        }
    }
}
