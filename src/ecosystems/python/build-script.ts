/**
 * Run by the user's interpreter, since only it knows its own packages. It builds a virtual environment that
 * borrows them while every path into the user's checkout is turned into the same path in the tree, and prints
 * the names of what is installed. A copied environment would go on importing the user's files.
 */
export const BUILD_ENVIRONMENT = String.raw`
import sys
sys.path[:] = [entry for entry in sys.path if entry]
import glob, importlib.metadata, importlib.util, json, os, re, shlex, site, subprocess, venv
from os.path import basename, exists, isdir, isfile, join, realpath
from urllib.parse import unquote

job = json.loads(sys.argv[1])
source, tree, target = job["source"], job["tree"], job["target"]
if job["needsPytest"] and not importlib.util.find_spec("pytest"):
    sys.exit(3)

def read(path):
    return open(path, encoding="utf-8", errors="replace").read() if isfile(path) else ""

def write(path, text):
    with open(path, "w", encoding="utf-8") as file:
        file.write(text)

def inside(folder, path):
    return (realpath(path) + "/").startswith(realpath(folder) + "/")

def in_checkout(path):
    installed = any(inside(prefix, path) and inside(source, prefix) for prefix in (sys.prefix, sys.base_prefix))
    return inside(source, path) and not installed and not inside(tree, path)

def moved(path):
    return tree + realpath(path)[len(source):] if in_checkout(path) else path

def normal(name):
    return re.sub(r"[-_.]+", "-", name).lower()

venv.EnvBuilder(symlinks=True).create(target)
own_site = glob.glob(join(glob.escape(target), "lib", "*", "site-packages"))[0]
python = join(target, "bin", "python")
write(join(target, ".gitignore"), "*\n")
write(join(target, "pyvenv.cfg"), read(join(target, "pyvenv.cfg")) + "cst-parent = " + sys.prefix + "\n")

# The project's own packages, however they were installed: a plain install is a stale copy.
projects = [join(tree, folder) for folder in job["folders"]]
manifests = "\n".join(read(join(p, name)) for p in projects for name in ("pyproject.toml", "setup.cfg", "setup.py"))
declared = re.findall(r"""(?:^\[(?:project|tool\.poetry|metadata)\]\s*$(?:\n(?!\[).*)*?\n|setup\(\s*)name\s*=\s*["']?([\w.-]+)""", manifests, re.M)
own_names = set(map(normal, declared))
installed, own_modules, scripts = set(), set(), {}
for dist in importlib.metadata.distributions():
    header = re.search(r"^Name: *(\S+)", dist.read_text("METADATA") or dist.read_text("PKG-INFO") or "", re.M)
    name = normal(header.group(1)) if header else ""
    installed.add(name)
    url = json.loads(dist.read_text("direct_url.json") or "{}").get("url", "")
    if name in own_names or (url.startswith("file://") and in_checkout(unquote(url[7:]))):
        listed = (dist.read_text("top_level.txt") or "").split() or [file.parts[0] for file in dist.files or []]
        own_modules.update(re.sub(r"\.py$", "", module) for module in listed + [name.replace("-", "_")])
    for point in dist.entry_points:
        if point.group == "console_scripts":
            scripts.setdefault(point.name, point.value)

roots = [join(p, "src") for p in projects if glob.glob(join(glob.escape(p), "src", "*", "__init__.py"))]
expected = []
for module in sorted(filter(str.isidentifier, own_modules)):
    for root in [realpath(join(p, layout)) for p in projects for layout in ("src", ".", "lib", "python")]:
        if isfile(join(root, module + ".py")) or glob.glob(join(glob.escape(root), module, "*.py")):
            roots.append(root)
            expected.append(module)
            break

# A folder named in a .pth file does not have its own .pth files run, so their hooks are repeated here.
hooks = []
checkout_path = re.compile(r"""(?<=["'])/[^"'\n]+""")
def rewritten(text):
    return checkout_path.sub(lambda match: moved(match.group(0)), text)
for folder in [f for f in site.getsitepackages() + [site.getusersitepackages()] if f in sys.path]:
    for pth in sorted(glob.glob(join(glob.escape(folder), "*.pth"))):
        for line in read(pth).splitlines():
            hook = re.match(r"import[ \t]+(\w+)", line)
            if not hook or hook.group(1) == "_virtualenv" or pth.endswith("-nspkg.pth"):
                continue
            hooks.append(rewritten(line))
            finder = read(join(folder, hook.group(1) + ".py"))
            if rewritten(finder) != finder:
                write(join(own_site, hook.group(1) + ".py"), rewritten(finder))

borrowed = [entry for entry in sys.path if isdir(entry) or entry.endswith(".egg")]
turned = {entry: moved(entry) for entry in borrowed if in_checkout(entry)}
paths = list(dict.fromkeys(list(turned.values()) + roots + [e for e in borrowed if e not in turned]))
# PYTHONPATH comes before any .pth entry.
redirect = "import sys; sys.path[:] = list(map(%a.get, sys.path, sys.path))" % turned
write(join(own_site, "cst.pth"), "\n".join([redirect] + paths + hooks) + "\n")

# A check may name another environment, as "conda run -n shop pytest" does, with an editable install of its own.
AIM = """
def aim(source, tree):
    import os, sys
    # An interpreter may itself be installed in the checkout.
    prefixes = [os.path.realpath(prefix) + "/" for prefix in (sys.prefix, sys.base_prefix)]
    kept = (tree + "/", *(prefix for prefix in prefixes if prefix.startswith(source + "/")))
    def moved(path):
        real = os.path.realpath(path) + "/"
        if not real.startswith(source + "/") or real.startswith(kept) or "/site-packages/" in real:
            return path
        own = tree + real[len(source):-1]
        return own if os.path.exists(own) or os.path.exists(own + ".py") else path
    sys.path[:] = [moved(path) for path in sys.path if path != os.path.dirname(__file__)]
    for name, finder in list(sys.modules.items()):
        if name.startswith("__editable__") and hasattr(finder, "MAPPING"):
            finder.MAPPING.update({package: moved(path) for package, path in finder.MAPPING.items()})
    # The interpreter's own sitecustomize, which this one hides.
    this = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize
    except ImportError:
        sys.modules["sitecustomize"] = this
aim(%a, %a)
"""
os.mkdir(join(target, job["startUp"]))
write(join(target, job["startUp"], "sitecustomize.py"), AIM % (realpath(source), realpath(tree)))

# The user's own launchers name the user's interpreter.
for name, value in scripts.items():
    module, _, function = value.split("[")[0].replace(" ", "").partition(":")
    launcher = join(target, "bin", basename(name))
    if function and not exists(launcher):
        start = "#!/bin/sh\n'''exec' %s \"$0\" \"$@\"\n' '''\n" % shlex.quote(python)
        write(launcher, start + "import sys\nfrom %s import %s\nsys.exit(%s())\n" % (module, function.split(".")[0], function))
        os.chmod(launcher, 0o755)
if sys.prefix != sys.base_prefix:
    for program in glob.glob(join(glob.escape(sys.prefix), "bin", "*")):
        if not os.path.lexists(join(target, "bin", basename(program))):
            os.symlink(program, join(target, "bin", basename(program)))

LOCATE = """
import importlib.util, sys
for name in sys.argv[1:]:
    spec = importlib.util.find_spec(name)
    print(spec and (spec.origin or list(spec.submodule_search_locations)[0]))
"""
if expected:
    found = subprocess.check_output([python, "-B", "-c", LOCATE] + expected, cwd=target, text=True)
    for module, origin in zip(expected, found.splitlines()[-len(expected):]):
        if not origin.startswith("/") or not inside(tree, origin):
            sys.exit("'import %s' loads %s, so the checks would not test the code in %s." % (module, origin, tree))
print(json.dumps(sorted(installed | own_names)))
`;
