from django.urls import include, path

from personindex_site import views

urlpatterns = [
    path("health", views.health, name="health"),
    path("", include("disambig.urls")),
]
handler400 = views.bad_request
handler500 = views.server_error
