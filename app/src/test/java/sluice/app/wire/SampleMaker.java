package sluice.app.wire;

import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.ActorRef;

/** Fills every component of a message, at every depth, with a value that depends only on that component's name. */
final class SampleMaker {
    /** A line for each enum that was met, since a sample holds only one of its constants. */
    final SortedSet<String> constants = new TreeSet<>();

    private final ActorRef<?> actor;

    SampleMaker(ActorRef<?> actor) {
        this.actor = actor;
    }

    Object make(Type type, String name) {
        if (type instanceof ParameterizedType generic) {
            return container(generic, name);
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isRecord()) {
            return record(plain);
        }
        if (plain.isEnum()) {
            return constant(plain);
        }
        return switch (plain.getSimpleName()) {
            case "String" -> name;
            case "boolean", "Boolean" -> true;
            case "int", "Integer" -> name.length();
            case "long", "Long" -> (1L << 40) + name.length();
            case "double", "Double" -> name.length() + 0.5;
            case "byte[]" -> new byte[] {1, 2, -1};
            default -> throw unfit(type, name);
        };
    }

    private Object container(ParameterizedType type, String name) {
        Type[] of = type.getActualTypeArguments();
        return switch (((Class<?>) type.getRawType()).getSimpleName()) {
            case "List" -> List.of(make(of[0], name));
            case "Set" -> Set.of(make(of[0], name));
            case "Optional" -> Optional.of(make(of[0], name));
            case "Map" -> Map.of(make(of[0], "key"), make(of[1], name));
            case "ActorRef" -> actor;
            default -> throw unfit(type, name);
        };
    }

    private Object record(Class<?> type) {
        RecordComponent[] parts = type.getRecordComponents();
        try {
            Constructor<?> canonical = type.getDeclaredConstructor(
                    Stream.of(parts).map(RecordComponent::getType).toArray(Class<?>[]::new));
            canonical.setAccessible(true);
            return canonical.newInstance(Stream.of(parts)
                    .map(part -> make(part.getGenericType(), part.getName()))
                    .toArray());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot make a sample of " + type, e);
        }
    }

    private Enum<?> constant(Class<?> type) {
        List<Enum<?>> all = Arrays.stream(type.getEnumConstants())
                .<Enum<?>>map(constant -> (Enum<?>) constant)
                .sorted((one, other) -> one.name().compareTo(other.name()))
                .toList();
        constants.add(all.stream().map(Enum::name).collect(Collectors.joining(",")));
        return all.getFirst();
    }

    private static AssertionError unfit(Type type, String name) {
        return new AssertionError(
                name + " is a " + type + ": a message is made of records, enums, collections, text, numbers and bytes");
    }
}
