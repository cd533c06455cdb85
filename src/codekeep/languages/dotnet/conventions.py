"""C#'s habits."""

import re

from codekeep.model.conventions import USUAL_HOOKS, Conventions, Manifest, RunnerWords, plain_markup
from codekeep.model.language import words


def _project(text: str) -> Manifest:
    text = plain_markup(text)
    needs = re.findall(r'(?:<PackageReference[^<>]*? Include|\bSdk)="([^"/]+)', text)
    runs = re.search(r"(?i)<OutputType>(?:Win)?Exe<|NET\.Sdk\.(?:Web|Worker)", text)
    return Manifest(needs, is_application=runs is not None)


_STACK = """ASP.NET_Core=Microsoft.NET.Sdk.Web Blazor=Microsoft.NET.Sdk.BlazorWebAssembly
    MAUI=Microsoft.Maui Avalonia Entity_Framework=Microsoft.EntityFrameworkCore Dapper
    SQLite=Microsoft.EntityFrameworkCore.Sqlite PostgreSQL=Npgsql Redis=StackExchange.Redis
    gRPC Hangfire MediatR AutoMapper xUnit NUnit"""
# What ASP.NET, serializers and the compiler call by name.
_EXPORTED_HOOKS = (
    r"Configure|Startup|Invoke|Create\w*Builder|ShouldSerialize|Get(?:Awaiter|AsyncEnumerator)"
    r"|\w+(?:Controller|Hub|Model)$"
)

CONVENTIONS = {
    "csharp": Conventions(
        select_test=lambda test: RunnerWords((f"FullyQualifiedName~{test.name}",)),
        program_files=("Program.cs",),
        protocols=words(
            "ToString Equals GetHashCode CompareTo Dispose DisposeAsync GetEnumerator Deconstruct"
        ),
        hooks=USUAL_HOOKS + "|(?:Awake|Start)$",  # Unity's
        exported_hooks=_EXPORTED_HOOKS,
        read_manifests={"*.csproj": _project},
        stack=_STACK,
    )
}
