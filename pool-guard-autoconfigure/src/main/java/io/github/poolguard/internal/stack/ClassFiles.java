package io.github.poolguard.internal.stack;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.AnnotationVisitor;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.Label;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.util.ClassUtils;

/** Reads from the application's class files what no stack shows: where a method begins, and what it calls. Not thread-safe. */
final class ClassFiles {

    /** Far more than ever hold a connection. */
    private static final int MAX_CLASSES = 2000;

    /** A call, a method reference or a {@code new}, whose method is {@code <init>}. */
    record Call(String type, String method, boolean toInterface) {}

    /** One method or lambda as it was compiled. */
    static final class Body {
        final Set<Call> calls = new HashSet<>();
        final IntSummaryStatistics lines = new IntSummaryStatistics();
        final boolean returnsObject;

        Body(String descriptor) {
            returnsObject = descriptor.endsWith(";");
        }
    }

    /** The methods of one name, with the lambdas that are written in them. */
    private static final class Methods {
        final List<Body> bodies = new ArrayList<>();
        int firstLine;
        boolean annotated;
    }

    private static final class Type {
        final Map<String, Methods> methods = new HashMap<>();

        @Nullable
        String file;

        @Nullable
        String parent;
    }

    private final ClassLoader loader;
    private final Map<String, Type> types = new HashMap<>();

    ClassFiles(ClassLoader loader) {
        this.loader = loader;
    }

    /** The frame of a method that a proxy is about to enter. It may be inherited. */
    Frame entering(String type, String method) {
        for (String owner = type; owner != null && !owner.startsWith("java."); owner = read(owner).parent) {
            Type read = read(owner);
            Methods found = read.methods.get(method);
            if (found != null && found.firstLine > 0 && read.file != null) {
                return new Frame(owner, method, read.file, found.firstLine, Frame.Kind.PROXY);
            }
        }
        String outerClass = type.substring(type.lastIndexOf('.') + 1).replaceFirst("\\$.*", "");
        return new Frame(type, method, outerClass + ".java", 0, Frame.Kind.PROXY);
    }

    Set<Call> calls(String type, String method) {
        Methods found = read(type).methods.get(method);
        return found == null
                ? Set.of()
                : found.bodies.stream().flatMap(body -> body.calls.stream()).collect(Collectors.toSet());
    }

    /**
     * The code that a frame is in. A lambda shares its lines with the code around it, and is the shorter.
     *
     * @param callee the method that it is calling, which tells apart lambdas on one line
     */
    Optional<Body> bodyOf(Frame frame, @Nullable String callee) {
        Comparator<Body> bySpan = Comparator.comparingInt(body -> body.lines.getMax() - body.lines.getMin());
        return Stream.ofNullable(read(frame.type()).methods.get(frame.method()))
                .flatMap(found -> found.bodies.stream())
                .filter(body -> body.lines.getMin() <= frame.line() && frame.line() <= body.lines.getMax())
                .filter(body -> callee == null
                        || body.calls.stream().anyMatch(call -> call.method().equals(callee)))
                .min(frame.kind() == Frame.Kind.LAMBDA ? bySpan : bySpan.reversed());
    }

    private Type read(String name) {
        if (types.size() > MAX_CLASSES) {
            types.clear();
        }
        return types.computeIfAbsent(name, _ -> {
            Type type = new Type();
            try (InputStream file =
                    loader.getResourceAsStream(ClassUtils.convertClassNameToResourcePath(name) + ".class")) {
                if (file != null) {
                    new ClassReader(file).accept(new TypeReader(type), ClassReader.SKIP_FRAMES);
                }
            } catch (IOException | IllegalArgumentException unreadable) {
                return new Type();
            }
            return type;
        });
    }

    private static final class TypeReader extends ClassVisitor {

        private final Type type;

        TypeReader(Type type) {
            super(SpringAsmInfo.ASM_VERSION);
            this.type = type;
        }

        @Override
        public void visit(
                int version, int access, String name, String signature, @Nullable String parent, String[] interfaces) {
            type.parent = parent == null ? null : ClassUtils.convertResourcePathToClassName(parent);
        }

        @Override
        public void visitSource(String file, String debug) {
            type.file = file;
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] exceptions) {
            String written = SourceNames.method(name);
            return new MethodReader(
                    type.methods.computeIfAbsent(written, _ -> new Methods()),
                    new Body(descriptor),
                    written.equals(name) && (access & Opcodes.ACC_SYNTHETIC) == 0);
        }
    }

    private static final class MethodReader extends MethodVisitor {

        private final Methods methods;
        private final Body body;
        private boolean awaitsFirstLine;
        private boolean annotated;

        MethodReader(Methods methods, Body body, boolean written) {
            super(SpringAsmInfo.ASM_VERSION);
            this.methods = methods;
            this.body = body;
            methods.bodies.add(body);
            this.awaitsFirstLine = written;
        }

        @Override
        public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
            annotated |= visible;
            return null;
        }

        /** A stack does not say which overload runs. One with an annotation is the likelier to be advised. */
        @Override
        public void visitLineNumber(int line, Label start) {
            if (awaitsFirstLine && (methods.firstLine == 0 || (annotated && !methods.annotated))) {
                methods.firstLine = line;
                methods.annotated = annotated;
            }
            awaitsFirstLine = false;
            body.lines.accept(line);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean toInterface) {
            body.calls.add(
                    new Call(ClassUtils.convertResourcePathToClassName(owner), SourceNames.method(name), toInterface));
        }

        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle factory, Object... arguments) {
            for (Object argument : arguments) {
                if (argument instanceof Handle target) {
                    visitMethodInsn(0, target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
                }
            }
        }
    }
}
