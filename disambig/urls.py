from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

PROJECT = "projects/<int:project_id>/"

urlpatterns = [
    # Accounts
    path("sign-in/", LoginView.as_view(template_name="accounts/sign_in.html"), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    # Projects and files
    # The index
    # Questions and history
    # Settings
    # Reconciliation
]
